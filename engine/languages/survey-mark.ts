/** Starts the message with which a surveying test fails. The rest is its survey, as JSON, which must arrive whole. */
export const surveyMark = 'Inquest saw ';

export const isSurvey = (message: string): boolean => message.startsWith(surveyMark);
